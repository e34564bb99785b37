"""The template and the processes forked from it. Nothing here knows a question or an answer."""
