"""Untrusted search for evidence. A mistake here can lose a verdict, but cannot make one."""
