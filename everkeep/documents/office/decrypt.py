"""Decryption of workbooks that have Excel's default password, and so open without asking for one."""

import io

from everkeep.documents.errors import PasswordProtectedError

# Protecting a workbook against changes encrypts it with this password, which [MS-OFFCRYPTO] publishes.
_BUILT_IN_PASSWORD = "VelvetSweatshop"


def decrypt_with_default_password(data: bytes) -> bytes:
    """Do as Excel does before it asks. A file with its owner's password stays locked."""
    from msoffcrypto import OfficeFile

    plain = io.BytesIO()
    try:
        file = OfficeFile(io.BytesIO(data))
        file.load_key(password=_BUILT_IN_PASSWORD)
        file.decrypt(plain)
    except Exception as err:  # It has no one error for a wrong key or an unknown cipher.
        raise PasswordProtectedError from err
    return plain.getvalue()
