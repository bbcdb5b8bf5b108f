"""The cluster's database backend."""
