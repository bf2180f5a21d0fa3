"""Early warning of rolling-bearing damage, learned from healthy vibration alone."""
