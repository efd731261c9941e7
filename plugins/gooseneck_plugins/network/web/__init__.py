"""HTTP, for steps and entries. Only `client` and `compression` import httpx, which is an extra."""
