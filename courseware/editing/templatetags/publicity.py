from django import template

from courseware.editing.publicity import exposure

register = template.Library()
register.simple_tag(exposure, name="exposure")
