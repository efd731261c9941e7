"""Steps that call web services and send mail."""
