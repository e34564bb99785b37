"""A simulated class, to try the commands on. Its students and their answers are invented."""
