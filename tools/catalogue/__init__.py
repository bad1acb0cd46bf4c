"""The catalogues in server/locale: all that is said over telnet, by the client and on the pages."""
