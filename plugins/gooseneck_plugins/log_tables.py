"""Kettle's job and transformation log tables."""
