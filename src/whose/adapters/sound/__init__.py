"""Microphones, speakers, recordings and a voice."""
