"""HTTP, for steps and entries. Only `client` imports httpx, which is an extra."""
