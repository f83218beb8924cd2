"""Who plays: specs, objects, factories and hand-ins."""
