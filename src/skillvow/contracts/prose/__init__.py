"""Compiling the rules that a contract states in prose."""
