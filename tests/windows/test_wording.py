from gettext import NullTranslations

from server.words import ENGLISH, Language
from tests.programs import require
from tools.windows.wording import codes_in_nsis, script


class Awkward(NullTranslations):
    def gettext(self, message):
        return f'$%HOME% "{message}'

    def pgettext(self, context, message):
        return f"../{message}"


def test_a_language_that_nsis_has_is_added_and_its_translations_stay_text():
    require("makensis")
    lines = script([ENGLISH, Language("ko", Awkward()), Language("xx", Awkward())], codes_in_nsis()).splitlines()
    assert [line.split()[-1] for line in lines if "MUI_LANGUAGE" in line] == ["English", "Korean"]
    assert any(line.startswith('LangString AmongFiles ${LANG_KOREAN} "＄%HOME% $\\"$INSTDIR holds') for line in lines)
    assert {'Delete "$SMPROGRAMS\\.. Stop Adjourn.lnk"', 'Delete "$SMPROGRAMS\\Stop Adjourn.lnk"'} <= {*lines}
