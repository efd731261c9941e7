"""Steps that combine several inputs."""
