from courseware.jobs.registry import handler
from courseware.rosters import importing, invitations, resets, uploads

handler(uploads.PREVIEW, importing.give_up)(importing.preview)
handler(uploads.IMPORT, importing.give_up)(importing.run)
handler(invitations.KIND)(invitations.send)
handler(resets.KIND)(resets.send)
