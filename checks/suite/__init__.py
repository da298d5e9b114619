"""The assertions of `pytest checks`. They take any factory, so that tests can show each one failing."""
