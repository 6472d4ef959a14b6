"""The coding agents that hardwon plugs into: one module for each, with its set-up, events, replies and transcripts."""
