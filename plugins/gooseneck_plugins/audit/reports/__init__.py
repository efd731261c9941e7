"""An audit's findings as text, JSON, SARIF or a page."""
