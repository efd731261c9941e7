"""Starts a recording when one is asked for."""
