"""Recording a run's reads and writes."""
