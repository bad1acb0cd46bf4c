"""An authority that Python refuses by default from 3.13 on, and that default for any Python."""

import ssl

from cryptography import x509

from tests.support.certificates import Authority


class PlainAuthority(Authority):
    """As from `openssl req -x509`: its certificate does not say what its key may be used for."""

    def __init__(self, folder):
        super().__init__(folder, "plain")
        draft = self._draft("plain", self._key, days_left=2)
        self._sign(
            draft.add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True), self.certificate
        )


def be_strict_by_default(monkeypatch):
    create = ssl.create_default_context

    def create_strict(*arguments, **options):
        context = create(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", create_strict)
