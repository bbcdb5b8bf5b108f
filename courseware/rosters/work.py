from courseware.jobs.registry import handler
from courseware.rosters import importing, invitations, resets, uploads

handler(uploads.PREVIEW, importing.give_up)(importing.preview)
handler(uploads.IMPORT, importing.give_up)(importing.run)
handler(importing.ACCOUNTS, importing.give_up_accounts)(importing.update_accounts)
handler(invitations.KIND)(invitations.send)
handler(resets.KIND)(resets.send)
