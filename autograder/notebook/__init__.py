"""Notebooks: reading one, writing one, and finding the answers in one."""
