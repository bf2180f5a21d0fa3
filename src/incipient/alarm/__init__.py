"""From scores to states: all that depends on the order of snapshots, for every detector."""

from incipient.alarm.states import CUSUM, LIMIT, TEXTBOOK, Alarm

__all__ = ["CUSUM", "LIMIT", "TEXTBOOK", "Alarm"]
