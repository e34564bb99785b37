"""A course folder: its settings, the sources of assignments, homework and stored releases."""
