"""All of Gooseneck that is not the kernel. It uses only what an outside plugin can."""
