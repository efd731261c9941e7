"""The test kit. With Gooseneck installed, pytest has the fixture `kit`."""
