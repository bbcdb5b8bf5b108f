from courseware.jobs.registry import handler
from courseware.privacy import erasing, exporting

handler(erasing.KIND, erasing.give_up)(erasing.run)
handler(exporting.KIND, exporting.give_up)(exporting.run)
