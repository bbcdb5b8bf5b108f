"""Courses, their units and topics, and who belongs to them."""
