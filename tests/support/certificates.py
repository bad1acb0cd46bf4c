"""A throwaway certificate authority, for the tests of TLS."""

import ipaddress
import ssl
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

_PEM = serialization.Encoding.PEM
_TO_SIGN_CERTIFICATES = x509.KeyUsage(
    digital_signature=False,
    content_commitment=False,
    key_encipherment=False,
    data_encipherment=False,
    key_agreement=False,
    key_cert_sign=True,
    crl_sign=True,
    encipher_only=False,
    decipher_only=False,
)


@dataclass(frozen=True)
class Identity:
    """A server's two PEM files."""

    certificate: Path
    key: Path


class Authority:
    """Its files go in `folder`. A client that trusts `certificate` accepts what it issues."""

    def __init__(self, folder, name="authority"):
        self._folder, self._name = folder, name
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._issued = 0
        self.certificate = folder / f"{name}.pem"
        draft = self._draft(name, self._key, days_left=2)
        draft = draft.add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        self._sign(draft.add_extension(_TO_SIGN_CERTIFICATES, critical=True), self.certificate)

    def issue(self, hosts=("localhost", "127.0.0.1"), days_left=2):
        """With `days_left` below 0, the certificate has expired."""
        self._issued += 1
        stem = f"{self._name}-{self._issued}"
        identity = Identity(self._folder / f"{stem}.pem", self._folder / f"{stem}.key")
        key = ec.generate_private_key(ec.SECP256R1())
        identity.key.write_bytes(
            key.private_bytes(_PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        draft = self._draft(stem, key, days_left)
        draft = draft.add_extension(x509.SubjectAlternativeName(map(_host, hosts)), critical=False)
        draft = draft.add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        self._sign(draft, identity.certificate)
        return identity

    def client_context(self):
        return ssl.create_default_context(cafile=self.certificate)

    def _draft(self, subject, key, days_left):
        """With the key identifiers that Python demands from 3.13 on."""
        ends = datetime.now(UTC) + timedelta(days=days_left)
        return (
            x509.CertificateBuilder()
            .subject_name(_common_name(subject))
            .issuer_name(_common_name(self._name))
            .public_key(key.public_key())
            .serial_number(x509.random_serial_number())
            .not_valid_before(min(ends, datetime.now(UTC)) - timedelta(days=1))
            .not_valid_after(ends)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self._key.public_key()), critical=False)
        )

    def _sign(self, draft, path):
        path.write_bytes(draft.sign(self._key, hashes.SHA256()).public_bytes(_PEM))


def _common_name(name):
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _host(host):
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)
