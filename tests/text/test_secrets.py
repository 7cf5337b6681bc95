"""In the samples, ⟦ and ⟧ enclose what must read as [secret]."""

import random
import re

import pytest

from everkeep.errors import EverkeepError
from everkeep.text.secrets.masking import MASK, mask, restore_secrets

NOISE = "q7Zx2Lm9Rt4Vb8Nc1Kd5Hs3Jw6Yp0Fg2Ae4U"
SECRETS = [
    "Wifi password: ⟦sunshine⟧",
    "Wifi password: ⟦correct horse battery staple⟧\r\nSSID: home\r\n",
    "- **Password:** ⟦hunter2⟧\n- **User:** bob",
    "**Password**: `⟦hunter2⟧`",
    "user: bob, password: ⟦hunter2⟧, host: nas",
    "Password: ⟦hunter2⟧ (changed in May)",
    "Password for the router: ⟦blue whale⟧",
    "Password (guests): ⟦welcome⟧",
    "password:: ⟦hunter2⟧",
    "the PIN is ⟦4711⟧",
    "The PIN is ⟦4711⟧! Take the other card (PIN ⟦4712⟧).",
    "PIN ⟦4711⟧;call Ann",
    "SIM PIN ⟦1234⟧/PUK ⟦12345678⟧",
    "CVV ⟦123⟧",
    "**PIN Visa** ⟦8306⟧\n**PIN** Amex ⟦8307⟧\nTürcode Praxis ⟦C4471⟧\nCode für die Haustür: ⟦3082⟧",
    "Haustür-Code: ⟦7412#⟧\nFahrradschloss Code ⟦339⟧\nZahlenschloss Keller ⟦4190⟧\nPIN1 ⟦4471⟧ PIN2 ⟦9930⟧",
    "Onlinebanking-PIN: ⟦ab12c⟧\npin: gpio23\nPIN: GPIO23",
    "Passwort ⟦FritzBox⟧\n⟦Sommer24⟧\n\nPassword ⟦PayPal⟧ Ann: ⟦sunshine⟧",
    "PIN: ⟦4711!abc⟧\nAccess code: ⟦AB123_x7Q⟧\nRecovery code: ⟦1234.abcd.5678⟧",
    "The door code is ⟦4711*0815#⟧. Digicode ⟦45B12⟧, my pin's ⟦4093⟧",
    "Door code ⟦B204⟧ entrance: ⟦4711⟧\nTürcode ⟦101⟧ (Büro): ⟦4711⟧",
    "Password for Office365\n⟦sunshine⟧\n\nPIN Visa ⟦2026⟧\n⟦4711⟧",
    "PIN Bank ⟦5821⟧ (new card)\nPIN Tankkarte ⟦6629⟧, dann Kilometer",
    "PIN Visa  **⟦2741⟧**\nTürcode Büro ⟦1903#⟧",
    "Password Amazon ⟦Blue.Whale.42⟧\nPasscode Lily's iPad ⟦140312⟧\nPIN for the Visa ⟦1987⟧",
    "Passwort ⟦KeePass⟧ ⟦Dr4che!Berg⟧",
    "Password:\t⟦-4711⟧\nUser:\tbob\n\nPasswort: ⟦Haus,12.50⟧\nUser: a,b",
    "PIN Girokarte ⟦4711⟧\r\nPIN for the Visa ⟦4712⟧\nPIN (Amex) ⟦4713⟧\nSIM PIN no. ⟦4714⟧\nPIN#⟦4715⟧",
    "Password for Netflix ⟦Summer2024!⟧\n- WLAN Passwort Gäste ⟦Sommer2024⟧\nПароль на вайфай ⟦Leto2024⟧",
    "the code for the alarm is ⟦4711⟧",
    "Door code ⟦1234#⟧ then push. The gate code is ⟦C1234X⟧.",
    "Key safe: ⟦2946⟧",
    "Recovery codes:\n⟦abcd-1234⟧\n⟦efgh-5678⟧",
    "Backup codes\n\n1. ⟦1234⟧ ⟦5678⟧\n2. ⟦8765⟧ ⟦4321⟧",
    "The PIN of my Visa card is ⟦47 11⟧. Keep it safe.",
    "SIM: PIN ⟦4711⟧, PUK ⟦12345678⟧",
    "The wifi password is ⟦sunshine⟧.",
    "I changed the password to ⟦Tr0ub4dor&3⟧ yesterday.",
    "The password is\n⟦Tr0ub4dor⟧ from now on.",
    'Passwort = "⟦x y⟧"',
    "Das WLAN-Passwort lautet „⟦grüne Wiese⟧“.",
    "Routerkennwort: ⟦Sonne⟧",
    "Mot de passe : ⟦soleil⟧",
    "La contraseña del wifi es ⟦girasol⟧.",
    "La password è ⟦girasole⟧",
    "Senha: ⟦girassol⟧",
    "Het wachtwoord is ⟦zonnebloem⟧",
    "Hasło do wifi: ⟦słonecznik⟧",
    "Lösenordet är ⟦solros⟧",
    "İ ŞİFRE: ⟦güneş⟧",
    "Пароль от вайфая — ⟦ромашка⟧",
    "Пин-код карты: ⟦4711⟧",
    "Door code: ⟦1234#⟧",
    "mqtt:\n  password: '⟦it''s⟧'\n  port: 1883",
    "password: |\n  ⟦one⟧\n  ⟦two⟧\nport: 1",
    '{"user":"bob","dbPassword":"⟦a\\"b⟧","pin":⟦4711⟧}',
    "DB_PASSWORD=⟦p#ss=word⟧\nDB_HOST=nas",
    "export AWS_SECRET_ACCESS_KEY=⟦wJa1r/K7MD+bPx⟧",
    "<password>⟦hunter⟧</password>",
    "Password:\n⟦sunshine⟧\n\nMore text.",
    "## Wifi password\n\n```\n⟦sunshine⟧\n```",
    "## Passwords\n\n- Netflix: ⟦popcorn⟧\n- Bank: ⟦bob / s3cret⟧\n\n## Shopping\n- Milk: two",
    "secrets:\n  db: ⟦sunshine⟧ # old\n  # Broker\n  mqtt:\n    home: '⟦blue whale⟧'\n    tls: true\nport: 1",
    "app:\r\n  secrets:\r\n    - name: ⟦db⟧\r\n    - ⟦hunter2⟧\r\n  port: 1\r\n",
    '{"secrets": {"db": "⟦sunshine⟧", "more": ["⟦a}b⟧", ⟦4711⟧]}, "host": "nas"}',
    '{\n  "secrets":\n  {\n    "db":\n      "⟦sunshine⟧"\n  },\n  "host": "nas"\n}',
    "secrets:\nmqtt:\nhome: ⟦sunshine⟧\n\nShopping:\nMilk: two",
    "secrets: {db: ⟦sunshine⟧}\nhost: nas",
    "password:\n  type: string\n  admin: ⟦hunter2⟧\nport: 1883",
    '{"user": "bob", "host": "nas", "port": 1, "password":\n  "⟦blue whale⟧", "tls": true}',
    '{"password"\r\n:\r\n"⟦sunshine⟧"}',
    '{"name": "PIN", "value":\n  "⟦4711⟧"}',
    "| Site | Password | Note |\n|---|---|---|\n| Bank | ⟦sun shine⟧ | old |\n| Shop | | |\n\na | b | c",
    "| Item | Value |\n|---|---|\n| Password | ⟦sunshine⟧ |\n| User | bob |",
    'name,password,note\n"Bank, old","⟦a,b⟧","two\nlines"\nShop,⟦moon⟧,\n',
    "Site, User, Password\r\n\r\n, bob, ⟦sunshine⟧\r\n",
    "Site, User, Password, Note\nBank, bob, ⟦sunshine⟧\nShop, ann, ⟦moon⟧, old\n",
    "Site, User name, Password\r\nBank, bob, ⟦sunshine⟧\r\nShop, ann, ⟦moon⟧\r\n",
    "Site, User, Password, Note\nBank, bob, ⟦sunshine⟧, old, change it\nShop, ann, ⟦moon⟧, old",
    "Site, User, Password, PIN, Note\nBank, bob, ⟦sunshine⟧\nShop, ann, ⟦moon⟧, ⟦4711⟧, old",
    "Site, User, Password\n--------------\nBank, bob, ⟦sunshine⟧",
    "Site, User, Password\r\n====\r\nBank, bob, ⟦sunshine⟧",
    "Films;Password;⟦hunter2⟧;12,99",
    "Dienst;Passwort;PIN\nBank;⟦Sonne⟧;⟦4711⟧",
    "Site\tPassword\nBank\t⟦sunshine⟧\n\nShop\t⟦moon⟧",
    "User\tbob\nPassword\t⟦sunshine⟧\nHost\tnas",
    "postgres://bob:⟦p@ss⟧@nas/db",
    f"Use ⟦sk-proj-{NOISE}⟧ or ⟦ghp_{NOISE}⟧.",
    f"⟦AKIA{NOISE[:16].upper()}⟧",
    f"Wrapped: ⟦sk-ant-{NOISE[:5]}⟧\n⟦{NOISE}⟧\nNext line",
    f"⟦eyJ{NOISE}.eyJ{NOISE}.{NOISE}⟧",
    f"Authorization: Bearer ⟦{NOISE}⟧",
    f"-----BEGIN RSA PRIVATE KEY-----\n⟦{NOISE}⟧\n⟦Ab3⟧\n-----END RSA PRIVATE KEY-----\nText",
    f"-----BEGIN PRIVATE KEY-----\n⟦{NOISE}⟧\nThe rest is lost.",
    f'"-----BEGIN PRIVATE KEY-----\\n⟦{NOISE}⟧\\n⟦Ab==⟧\\n-----END PRIVATE KEY-----"',
    "Password for the router\n⟦Tr0ub4dor⟧\n",
    "Password (guests)\n⟦sunshine⟧\n",
    "Passwort Fritzbox\n⟦Sommer2024⟧",
    "## Password for guests\n\n⟦blue-whale-7⟧\n",
    "Here is the new password for the guest network:\n\n⟦sunshine⟧\n",
    "Password\n⟦Sommer2024!⟧ (changed in May)\n",
    "Password\n⟦correct horse battery staple⟧\n",
    "Password:\n⟦Sommer2024:⟧\n",
    "Password:\\\n⟦sunshine⟧",
    "Password?\n⟦Sommer24⟧",
    "> Password:\n>\n> ⟦sunshine⟧",
    "> [!note] Wifi password\n> ⟦sunshine⟧",
    "Password:\n1. ⟦Sommer24⟧",
    "Password:\n• ⟦sunshine⟧",
    "Password:\n~~~\n⟦sunshine⟧\n~~~",
    "Password:\n\n\n\n\n⟦Sommer24⟧",
    "WLAN-Schlüssel (WPA2)\n⟦1234 5678 9012 3456 7890⟧\n",
    "PIN\n⟦47 11⟧",
    "PIN Visa\n⟦4711⟧",
    "Name: Home, and the guest wifi password:\n⟦sunshine⟧",
    "Password:\n⟦blue whale 7.⟧",
    "Password:\nold: ⟦Winter23!⟧\nnew: ⟦Sommer24!⟧",
    "Password:\n- ⟦Winter23!⟧\n- ⟦Sommer24!⟧",
    "Wifi password\nNetwork: Home\n⟦Sommer24!⟧",
    "Passwords\n\nNetflix\n⟦Sommer24!⟧\n\nBank\n⟦Winter23!⟧\n",
    "## Passwords\nNetflix:\n⟦popcorn⟧\n\nBank:\n⟦Winter23!⟧\n",
    "| Site | User | Password |\n|---|---|---|\nBank | bob | ⟦sunshine⟧\n",
    "Site | User | Password\n---|---|---\n| Bank | bob | ⟦sunshine⟧ |\n",
    "Site | Password | Note\n---|---|---\n| Bank | ⟦sunshine⟧ | old |\n",
    "| Site | Password | Note |\n|---|---|---|\n| [[Bank|My bank]] | ⟦sunshine⟧ | old |\n",
    "Site, User, Password\nBank, ⟦sunshine⟧\nShop, ann, ⟦moon⟧\n",
    "Site\tUser\tPassword\nBank\t\tbob\t\t⟦sunshine⟧\nLong shop name\tann\t⟦moon⟧\n",
    "Site\t\tPassword\tNote\nBank\t\t⟦sunshine⟧\told\nLong shop name\t⟦moon⟧\tnew\n",
    "Site       User    Password\nBank       bob     ⟦sunshine⟧\nBook shop  ann     ⟦moon⟧\n",
    "Site;Password;E-Mail1\nBank;⟦sunshine⟧;a@b.de\n",
    "Site,Password,lastChanged\nBank,⟦sunshine⟧,2020\n",
    "Password,User\n⟦sunshine⟧,bob\n⟦moon⟧,ann\n",
    "Password\tSite\n⟦sunshine⟧\tBank\n",
    "| Site | Password | Note |\n|---|---|---|\n"
    "| Bank | ⟦sunshine⟧ | same password |\n| Shop | ⟦moon⟧ | new |",
    "Site\tPassword\nBank\t⟦sunshine⟧\n\nSite\tUser\tPassword\nShop\tann\t⟦moon⟧\n",
    "| Site | Password for web | Note |\n|---|---|---|\n| Bank | ⟦sunshine⟧ | old |",
    "| Site | Password/PIN | Note |\n|---|---|---|\n| Bank | ⟦sunshine⟧ | old |",
    "| | Bank | Shop |\n|---|---|---|\n| User | bob | ann |\n"
    "| Password | ⟦sunshine⟧ | ⟦moon⟧ |\n| Note | old | new |",
    "Site - User - Password\nBank - bob - ⟦sunshine⟧\n",
    "Site / User / Password\nBank / bob / ⟦sunshine⟧\n",
    "Site, E-mail address (main), Password\nBank, bob, ⟦sunshine⟧\n",
    "Site;Password\nBank;⟦sunshine⟧\nCards;\n\n\nShop;⟦moon⟧\n",
    "Contraseña del wifi\n⟦girasol⟧\n",
    "Wachtwoord voor gasten\n⟦tulpen⟧",
    "Wi-Fi password 🔑\n⟦sunshine⟧",
    "Recovery phrase\n⟦apple river stone cloud lamp tiger paper chair green music water door⟧\n",
    "Dienst; Benutzer; Passwort\nBahn; anna; ⟦zugfahrt⟧\nPost; ⟦brief⟧\n",
    "[1] Site | User | Password\n[2] Banks\n[3] Bank | ann | ⟦sunshine⟧\n"
    "[4] Shop | bob\n[6] Mail | | ⟦moon⟧\n",
    "- Site, User, Password\n- Bank, ann, ⟦sunshine⟧\n",
    "What\tWho\tPassword\nTV\t\t\tkids\t⟦cartoon⟧\n",
    "Site,Password\r\nBank,⟦sunshine⟧\r\n\r\nRemember to call Ann, and to buy milk.\r\n",
    "## Logins\n\n### Bank\nann\n⟦Sommer24!⟧\n\n## Trips\nRome 2024\n",
    "Site, User, Password\nBank, Inc., ⟦bob⟧, ⟦sunshine⟧\n",
    "| Site | Password |\n|---|---|\n| Bank | ⟦sun⟧|⟦shine⟧ |\n",
    "| | | |\n|---|---|---|\n| Firma | Passwort | Sonst |\n| Bank | ⟦Sonne⟧ | alt |",
    "Owner,Ann\nPassword,Who,Where\n⟦sunshine⟧,bob,Bank\n",
    "Site | User | Password | Note\n | bob | ⟦sunshine⟧ | \n",
    "User | bob | Password | ⟦sunshine⟧\nHost | nas | Port | 22",
    "[1] Password | Site\n[2] ⟦sunshine⟧ | Bank\n[3] ⟦moon⟧",
    "Card;PIN;⟦4711D⟧",
    "Account | Password | Cost\nFilms | ⟦popcorn⟧ | 12.99\n",
    "Here is the password for the wifi at the cottage:\n⟦BlueSky⟧\n",
    "| Ours | | |\n| Password | Who | Where |\n| ⟦sunshine⟧ | bob | Bank |\n",
    "User/Password\n⟦bob/hunter2⟧\n",
    "Passwords:\n- ⟦BlueSky⟧\n- ⟦p@ssw0rd.de⟧\n",
    "Wifi | Password | ⟦BlueSky⟧\n",
    "Router\tAdmin\tPassword\t⟦x9 Kq7 zz⟧\t192.168.1.1",
    "Tag;Text;Betrag\n02.01.2027;Passwort: ⟦Tr0ub,4dor⟧;1,25\n03.01.2027;PIN ⟦4711⟧;-2,00",
    'Day,Amount,Memo\n2027-01-02,1.25,"password:\n⟦sunshine⟧"\n2027-01-03,2.00,Password:\n⟦sunshine⟧',
    "Day;What;Value;Fee\n2027-01-02;the password at home is:;⟦sunshine⟧;1.25",
    "Day;Memo;Amount\n2027-01-02;password: ⟦Tr0ub;4dor;1.25⟧",
    "2 May 2027, bought a router, a cable\n3 May 2027, password: ⟦red, green⟧",
    "2027-01-02,password='⟦ab,cd⟧'\n2027-01-03,password='⟦ef,gh⟧'",
]
HARMLESS = [
    "Password policy 2024",
    "PIN changed 2024",
    "Neue PIN beantragt 2026\nNew PIN by January 2027\nPIN sperren unter 116116",
    "Passwort liegt in 1Password\nPassword sent anna1985@example.org",
    "Connect pin 100, then pin 101.\nZahlung mit PIN 1250,- Euro",
    "Password manager notes.txt",
    "Chip and PIN 120.50",
    "New PIN 2026-01-05T10:00",
    "pin 100% of them",
    "To do\n- Change password\n- Groceries\n- Dentist\n",
    "Bring:\n- username\n- password\n- laptop\n",
    "Fields\n\nusername\npassword\nemail\naddress\n",
    "Change password\nGroceries\nDentist\n",
    "Apps\n1Password\nSpotify\n",
    '{"user":"bob","password":"","remember":true,\n"a":"b","c":"d","e":"f"}',
    "Password:\n![[photo.png]]\n",
    "- password manager\n- backups\n",
    "Password policy\nDraft\n",
    "## Password\n\nUse a long one\n",
    "Shopping\n* Safety pins\n* 500g flour\n",
    "Ideas\n\nSecrets\nThe 39 Steps\n1984\n",
    "I forgot my password again. The password is wrong.",
    "The password is on the back of the router.",
    "Connect pin 13 to the LED. Spin: 4711",
    "password: !secret wifi\ntoken: ${TOKEN}\npassword: ''\nuse_password: true",
    "Password:\nUser: bob",
    "Boarding pass: tomorrow",
    "Datum;Text;Betrag\n02.01.2027;Kartenzahlung mit PIN;-12,50\n03.01.2027;Markt 4711;-10,00",
    "Payee,Date,Amount\n1Password,2027-01-02,2.99\nTesco,2027-01-03,10.00",
    "| Date | Details | Paid out |\n|---|---|---|\n| 2 May | Chip and PIN | £1,200.00 |",
    "Date,Payee,Amount\n2027-01-02,1PASSWORD TORONTO,-35.88\n2027-01-03,Secret Escapes,3600",
    "Datum;Betrag;Text\n02.01.2027;-5,00;Entgelt neue PIN\n03.01.2027;-10,00;Markt",
    "Payee\tAmount\n1Password\t35.88\nTea\t2",
    "task-management-for-everyone-2027 and sk-learn-is-a-python-library",
    "https://example.org:8080/a@b",
    "Bring your name, password, and card.\nThen sign, date, and send it.",
]


@pytest.mark.parametrize("sample", SECRETS + HARMLESS)
def test_masks_the_secrets_and_nothing_else(sample):
    text = re.sub("[⟦⟧]", "", sample)

    assert mask(text) == re.sub("⟦.*?⟧", MASK, sample)


@pytest.mark.parametrize(
    ("name", "sample"),
    [
        ("password.txt", "⟦sunshine⟧"),
        ("WLAN-Passwort.txt", "⟦grüne Wiese am See⟧\r\n"),
        ("db_password", "⟦a:b=c⟧\n\nChanged in May.\n"),
        ("Wifi password.md", "# Wifi password\n\n⟦sunshine⟧\n"),
        ("pin__trash-20300131T120000Z.txt", "⟦4711⟧\n"),
        (".token", f"⟦{NOISE}⟧\n"),
        ("secrets.yaml", "# Keep this safe\nlatitude: ⟦52.1⟧\nnas: ⟦'blue whale'⟧\n"),
        ("secrets.yaml", "# nas: ⟦old⟧\nkey: |\n  ⟦sunshine⟧\n  ⟦Ab==⟧\nhosts:\n  - ⟦nas⟧\nb: !secret a"),
        ("secrets.json", '{"nas": "⟦sunshine⟧", "db": "⟦moon⟧"}'),
        ("credentials.ini", "[home]\nnas = ⟦sunshine⟧\n"),
        ("secrets - Copy (2).yaml.bak", "nas: ⟦sunshine⟧\r\n"),
        ("passwords.txt", "Bank: ⟦sunshine⟧\n⟦hunter2⟧\nAsk Ann for the others.\n"),
        ("password.txt", "⟦admin⟧\n⟦Tr0ub4dor-3x⟧\n"),
        ("wifi password.txt", "Home network\n⟦Tr0ub4dor-3x⟧\nSince 2026-01-05\n"),
        ("Wifi password.md", "---\ncreated: 2026-01-05\n---\n⟦sunshine⟧\n"),
        ("Wifi password.md", "# Wifi\n\n```\n⟦Tr0ub4dor-3x⟧\n```\n"),
        ("Passwords.txt", "Films ⟦Tr0ub4dor-3x⟧\nBook shop  ⟦Zx81!ram⟧\n"),
        ("Wifi password.md", "# Wifi\nAt home\n⟦Sommer2024!⟧\n" + "The router is in the hall.\n" * 8),
        ("WLAN Passwort.txt", "Der Router\n⟦48291047562910384756⟧"),
        ("Passwords.txt", "Films - anna - ⟦Sommer2024!⟧\n- Book shop anna ⟦Winter2023!⟧ (new)"),
        ("PIN.txt", "Visa\n⟦4711⟧"),
        (
            "passwords.csv",
            "name,url,user,password\nBank,https://b.example,bob1,⟦sunshine⟧\nShop,,ann2,⟦moon⟧\n",
        ),
        ("passwords.txt", "Site, Password\nBank, ⟦sunshine⟧\nSafe ⟦Zx81!ram⟧\n"),
        ("passwords.txt", "Site, User, Password\nBank, ⟦Zx81!ram⟧\nSafe ⟦4711⟧\nShop, ann, ⟦moon⟧\n"),
        ("passwords.csv", "name,timePasswordChanged,password\nBank,1,⟦sunshine⟧\n"),
        ("passwords.txt", "Netflix:\n⟦popcorn⟧\n\nBank:\n⟦sunshine⟧\n"),
        (
            "passwords.txt",
            "Netflix\nanna@example.org\n⟦Sommer24!⟧\n\nBank\nhttps://bank.example\n⟦Winter23!⟧\n",
        ),
        ("passwords.csv", "My passwords\n\nSite,User,Password\nBank,bob1,⟦sunshine⟧\nShop,ann2,⟦moon⟧\n"),
        (
            "Passwords.md",
            "# Passwords\n\n| Site | User | Password |\n|---|---|---|\n"
            "| Bank24 | bob1 | ⟦sunshine⟧ |\n| Shop | ann@example.org | ⟦moon⟧ |\n",
        ),
        (
            "passwords.json",
            '{\n  "bank": "⟦sunshine⟧",\n  "shop": {\n    "user": "⟦ann⟧",\n    "pw": "⟦moon⟧"\n  }\n}',
        ),
        (
            "secrets.json",
            '{\n  "https://nas.example:8123": "⟦sunshine⟧",\n'
            '  "ann@example.org" : "⟦moon⟧",\n  "list": [\n    "⟦a1⟧"\n  ],\n  "more": {\n  }\n}',
        ),
        (
            "credentials.json",
            '[\n  {"site": "⟦Bank⟧", "password": "⟦moon⟧"},\n  {"site": "⟦Shop⟧", "password": "⟦star⟧"}\n]',
        ),
        ("token.json", '{"access_token": "⟦a8f3k29dk3la0s8d⟧", "expiresIn": 3600, "tokenType": "Bearer"}'),
        ("password.json", '{\n  "userName" : "bob",\n  "password": "⟦moon⟧"\n}'),
        ("Passwords.md", "Old ones:\n- ⟦BlueSky⟧\n- ⟦RedDoor⟧"),
        ("Passwords.txt", "Netflix\n\n⟦BlueSky⟧\n\nPayPal\n⟦RedDoor⟧\n"),
        ("Passwords.txt", "PayPal ⟦Sommer24!⟧\neBay - anna@example.org - ⟦Winter23!⟧\n"),
        (
            "passwords.json",
            '[{"name":"⟦Bank⟧","login":{"username":"⟦ann⟧","password":"⟦a\\"b⟧"},"favorite":false}]',
        ),
        ("secrets.json", '{\r\n\t"apiKey": "⟦abc⟧",\r\n\r\n\t"db2Url": "⟦nas⟧"\r\n}'),
        ("wifi-password.json", '{"ssid":"Home","key":"⟦Sommer24!⟧"}'),
        ("Logins.txt", "YouTube\nann@example.org\n⟦Sommer24!⟧\n\nLinkedIn\nann@example.org\n⟦BlueWhale⟧\n"),
        ("passwords.csv", "Bank,⟦bob⟧,⟦sunshine⟧\nShop,⟦ann⟧,⟦moon⟧\n"),
        ("secrets.yaml", "---\nann@example.org: ⟦moon⟧\nnas: # old\n  pw: ⟦sun⟧"),
        ("PIN.txt", "Safe\n⟦12-34-56⟧\nSince 5.3.2026"),
        ("password.txt", "Old one\n⟦12Mar1985⟧"),
        ("Choosing a password.md", "Make it long, and keep it to yourself.\n" * 40 + "Since 2019\n"),
        ("Forgot my password.md", "Call the bank\nand ask for a letter.\n"),
        ("password policy.txt", "Draft\n"),
        ("Boarding pass.txt", "Tomorrow\n"),
    ],
)
def test_a_file_name_is_a_label(name, sample):
    assert mask(re.sub("[⟦⟧]", "", sample), name) == re.sub("⟦.*?⟧", MASK, sample)


def test_a_very_wide_table_is_read_by_position():
    header = "Site,User," + "Password," * 2000 + "Note\n"

    assert mask(header + "Bank,bob\nShop,ann,moon\n" * 500) == header + f"Bank,bob\nShop,ann,{MASK}\n" * 500


def test_any_text_keeps_its_lines_and_survives_an_empty_edit():
    rng = random.Random(1)
    pieces = re.findall(r"\w+|\W", re.sub("[⟦⟧]", "", "\n".join(SECRETS)))
    for _ in range(1500):
        starts = rng.choices(range(len(pieces)), k=8)
        text = "".join("".join(pieces[at : at + rng.randint(1, 12)]) for at in starts)

        assert mask(text).count("\n") == text.count("\n")
        assert restore_secrets(text, mask(text)) == text


NOTE = "## Bank\nPassword: one1\n## Shop\nPassword: two2\n\nPIN:\n4711\n"


def test_an_edit_elsewhere_keeps_the_secrets():
    assert restore_secrets(NOTE, mask(NOTE).replace("Shop", "Store")) == NOTE.replace("Shop", "Store")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda text: text + MASK, "mask_written"),
        (lambda text: text.replace(MASK, "one1", 1), "secret_touched"),
        (lambda text: text.replace("Password", "Word"), "secret_touched"),
        (
            lambda text: text.replace("Bank", "*").replace("Shop", "Bank").replace("*", "Shop"),
            "secret_touched",
        ),
        (lambda text: text.replace("PIN", "Year"), "secret_exposed"),
    ],
)
def test_an_edit_that_would_lose_or_show_a_secret_is_refused(change, code):
    with pytest.raises(EverkeepError) as refusal:
        restore_secrets(NOTE, change(mask(NOTE)))

    assert refusal.value.code == f"text.{code}"
