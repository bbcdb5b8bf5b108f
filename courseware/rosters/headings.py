"""What a roster's headings mean, in the languages that its systems export."""

import re
import unicodedata
from collections.abc import Sequence

Mapping = dict[str, int]  # a detail, and the column that holds it

DETAILS = {
    "first_name": "First name",
    "last_name": "Last name",
    "name": "Whole name",
    "email": "Email",
    "username": "Username",
    "student_id": "Student ID",
    "canvas_id": "Canvas ID",
    "section": "Section",
    "role": "Role",
}
TYPED = "table"  # from no system that we know

# Where a file has two headings for one detail, the earlier here wins.
_NAMES = {
    "first_name": """first name, first names, given name, given names, forename, forenames, first,
        fname, prénom, prénoms, vorname, vornamen, voornaam, primeiro nome, nome próprio, förnamn,
        fornavn, etunimi, imię, křestní jméno, keresztnév, prenume, имя, ім'я, όνομα, 名, 名字,
        الاسم الأول, preferred name""",
    "last_name": """last name, last names, surname, surnames, family name, last, lname,
        nom de famille, nachname, familienname, apellidos, apellido, cognome, cognoms, sobrenome,
        apelido, último nome, achternaam, efternamn, efternavn, etternavn, sukunimi, nazwisko,
        příjmení, vezetéknév, soyad, soyadı, фамилия, прізвище, επώνυμο, 姓, 姓氏, 성,
        اسم العائلة""",
    "name": """student, sortable name, student name, full name, name, names, display name, learner,
        nom complet, nom, étudiant, nombre completo, nombre, nombres, estudiante, alumno,
        nome completo, nome, studente, aluno, naam, namn, navn, nimi, nume, jméno, ad, adı, фио,
        студент, 姓名, 氏名, 이름""",
    "email": """email address, email, student email, mail, adresse de courriel, adresse courriel,
        adresse e-mail, adresse mail, courriel, e-mail-adresse, dirección de correo,
        dirección de correo electrónico, correo electrónico, correo, indirizzo email,
        endereço de email, e-mailadres, e-postadress, e-postadresse, e-post, sähköposti,
        адрес электронной почты, электронная почта, 电子邮件, 电子邮件地址, 邮箱, メールアドレス""",
    "username": """sis login id, username, login, login id, login name, netid, user,
        nom d'utilisateur, identifiant, anmeldename, benutzername, nombre de usuario, usuario,
        nome utente, nome de usuário, nome de utilizador, identificação de usuário, gebruikersnaam,
        användarnamn, brukernavn, brugernavn, käyttäjätunnus, nazwa użytkownika, kullanıcı adı,
        логин, имя пользователя, 用户名, ユーザ名""",
    "student_id": """sis user id, org defined id, student id, id number, student number,
        student no, student id number, sis id, sid, matriculation number, matric no,
        registration number, roll number, roll no, candidate number, numéro d'identification,
        numéro d'étudiant, numéro étudiant, n° étudiant, code étudiant, id étudiant, matricule,
        matrikelnummer, matrikelnr, id-nummer, teilnehmer-id, número de id, id de estudiante,
        id del estudiante, número de identificación, matrícula, matricola, codice identificativo,
        número de identificação, studentnummer, student-id, opiskelijanumero, numer id,
        numer indeksu, numer albumu, öğrenci no, индивидуальный номер, 学号, 学籍番号, idナンバー,
        학번, user id, id""",
    "section": "section, sections",
    "role": "role, roles, rôle, rolle, rol, ruolo",
}


def plain(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


_MEANINGS = {
    plain(name): (detail, rank)
    for detail, names in _NAMES.items()
    for rank, name in enumerate(names.split(","))
}


def _meaning(heading: str) -> tuple[str, int] | None:
    without_note = re.sub(r"\(\D*\)$", "", heading[:200])  # as in "Apellido(s)"
    return _MEANINGS.get(plain(without_note))


def system_of(header: Sequence[str]) -> str:
    names = {plain(heading[:200]) for heading in header}
    if names & {"sisuserid", "sisloginid"} or (
        [plain(heading) for heading in header[:3]] == ["student", "id", "section"]
        and any(re.search(r"\(\d+\)$|^(Current|Final) Score$", heading) for heading in header)
    ):
        return "canvas"
    if names & {"orgdefinedid", "endoflineindicator"}:
        return "brightspace"
    if {"lastaccess", "availability"} <= names or any(re.search(r"\|\d+$", h) for h in header):
        return "blackboard"
    return "moodle" if {"idnumber", "emailaddress"} <= names else TYPED


def guess(header: Sequence[str], system: str) -> Mapping:
    meant = [(found, at) for at, heading in enumerate(header) if (found := _meaning(heading))]
    mapping: Mapping = {}
    for (detail, _), at in sorted(meant):
        is_canvas_id = system == "canvas" and plain(header[at]) == "id"
        mapping.setdefault("canvas_id" if is_canvas_id else detail, at)
    # "Name" is the last name beside "Vorname", and "Nombre" the first beside "Apellidos".
    missing = {"first_name", "last_name"} - mapping.keys()
    if "name" in mapping and len(missing) < 2:
        at = mapping.pop("name")
        is_whole = re.search("full|complet|sortable|student", plain(header[at]))
        if missing and is_whole:
            mapping = {d: n for d, n in mapping.items() if not d.endswith("_name")} | {"name": at}
        elif missing:
            mapping[missing.pop()] = at
    return mapping
