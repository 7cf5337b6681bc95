"""The words of the consent page."""

import re

TEXTS = {
    "en": {
        "title": "Connect {name}?",
        "asks": "This program asks for access to your notes and documents. The access goes to",
        "local": "a program on this device",
        "caution": "Go on only if you started this yourself just now.",
        "approve_title": "Approve it in Everkeep",
        "approve": "Open Everkeep in Home Assistant, go to Connect and approve the request with this number:",
        "waiting": "Waiting for your approval",
        "proceed": "Continue",
        "code_title": "Or type a code",
        "code": "Make one on the Connect page, or in a terminal with",
        "wrong": "This code is wrong, used or expired. Check it, or make a new one.",
        "connect": "Connect",
        "cancel": "Cancel",
        "expired_title": "This sign-in has expired",
        "expired": "Go back to your assistant and connect Everkeep again.",
        "invalid_title": "This sign-in is not valid",
        "invalid": "Everkeep does not know this program or its return address. "
        "Remove Everkeep from your assistant and add it again.",
        "done_title": "Connected",
        "done": "This sign-in is complete. You can close this page.",
    },
    "de": {
        "title": "{name} verbinden?",
        "asks": "Dieses Programm bittet um Zugriff auf deine Notizen und Dokumente. Den Zugriff erhält",
        "local": "ein Programm auf diesem Gerät",
        "caution": "Fahre nur fort, wenn du das gerade selbst gestartet hast.",
        "approve_title": "In Everkeep freigeben",
        "approve": "Öffne Everkeep in Home Assistant, gehe zu „Verbinden“ und gib die Anfrage mit dieser "
        "Nummer frei:",
        "waiting": "Warten auf deine Freigabe",
        "proceed": "Weiter",
        "code_title": "Oder einen Code eingeben",
        "code": "Erzeuge ihn auf der Seite „Verbinden“ oder im Terminal mit",
        "wrong": "Dieser Code ist falsch, verbraucht oder abgelaufen. Prüfe ihn oder erzeuge einen neuen.",
        "connect": "Verbinden",
        "cancel": "Abbrechen",
        "expired_title": "Diese Anmeldung ist abgelaufen",
        "expired": "Kehre zu deinem Assistenten zurück und verbinde Everkeep noch einmal.",
        "invalid_title": "Diese Anmeldung ist ungültig",
        "invalid": "Everkeep kennt dieses Programm oder seine Rücksprungadresse nicht. "
        "Entferne Everkeep aus deinem Assistenten und füge es neu hinzu.",
        "done_title": "Verbunden",
        "done": "Die Anmeldung ist abgeschlossen. Du kannst diese Seite schließen.",
    },
    "ru": {
        "title": "Подключить {name}?",
        "asks": "Эта программа просит доступ к вашим заметкам и документам. Доступ получит",
        "local": "программа на этом устройстве",
        "caution": "Продолжайте, только если вы сами только что начали подключение.",
        "approve_title": "Разрешите в Everkeep",
        "approve": "Откройте Everkeep в Home Assistant, перейдите в раздел «Подключение» и разрешите запрос "
        "с этим номером:",
        "waiting": "Ожидание вашего разрешения",
        "proceed": "Продолжить",
        "code_title": "Или введите код",
        "code": "Создайте его в разделе «Подключение» или в терминале командой",
        "wrong": "Код неверен, уже использован или устарел. Проверьте его или создайте новый.",
        "connect": "Подключить",
        "cancel": "Отмена",
        "expired_title": "Время входа истекло",
        "expired": "Вернитесь к ассистенту и подключите Everkeep ещё раз.",
        "invalid_title": "Неверный запрос на вход",
        "invalid": "Everkeep не знает эту программу или её адрес возврата. "
        "Удалите Everkeep из ассистента и добавьте заново.",
        "done_title": "Подключено",
        "done": "Вход выполнен. Эту страницу можно закрыть.",
    },
}


def language_of(accept_language: str) -> str:
    """The first of the browser's languages that we speak. Browsers list them best first."""
    wishes = re.findall(r"(?:^|,)\s*([a-z]+)", accept_language.lower())
    return next((wish for wish in wishes if wish in TEXTS), "en")
