"""Adding to an .xlsx file by editing its XML, so that all else in it stays as it is."""
