"""Steps that exchange rows and file names with the job."""
