"""The parts of `depth_study.py` and `game_study.py`."""
