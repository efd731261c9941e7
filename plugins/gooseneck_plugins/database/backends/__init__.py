"""What differs between drivers. Each module is imported when a connection needs it."""
