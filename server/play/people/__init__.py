"""Who is who: accounts, passwords, logins, and who is online."""
