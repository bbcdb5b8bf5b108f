from courseware.arrival import ARRIVED, arrival

__all__ = ["ARRIVED", "arrival"]
