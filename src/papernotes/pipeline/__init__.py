"""Runs the stages of a build, with their cache and workers."""
