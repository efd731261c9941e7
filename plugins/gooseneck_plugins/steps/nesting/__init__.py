"""Steps that run another transformation or job."""
