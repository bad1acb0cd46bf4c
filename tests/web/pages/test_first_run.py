"""A teacher's way in, with no subcommand: set-up, the settings, and backups."""

import re

import pytest
from playwright.async_api import expect

from server.play.people.owner import Proof
from server.store.backup_folder import BackupFolder
from tests.first_run.owner import printed_token, token
from tests.support.programs import PASSWORD, Program, appoint
from tests.support.servers import ServerProcess

pytestmark = [pytest.mark.asyncio(loop_scope="session"), pytest.mark.slow]

REFUSED = "Failed to load resource"


async def fill(tab, within, **values):
    for name, value in values.items():
        await tab[f"{within} [name={name}]"].fill(value)


async def test_from_an_empty_database_to_login_cards_and_from_their_backup_to_a_new_computer(browse, tmp_path):
    with ServerProcess(tmp_path, str(tmp_path / "laptop.db")) as server:
        tab = await browse(f"/setup#{printed_token(server)}", server=server)
        await expect(tab["#first"]).to_be_visible()
        assert "#" not in tab.page.url
        await tab.page.reload()
        await fill(tab, "#first", id="ms.kim", password=PASSWORD, again="a slip", school="Oak <Lane>")
        await tab.page.get_by_label("On other devices in this network too").check()
        await tab.press("Go on to add a class")
        await tab.says("#first .problem", "differ")
        await fill(tab, "#first", again=PASSWORD)
        await tab.press("Go on to add a class")
        await tab["#pasted"].fill("Ann Lee\n박순신")
        await tab["#add"].click()
        await expect(tab[".login-cards li"]).to_have_count(2)
        await tab.says(".login-cards li:first-child", "Oak <Lane>")
        card = [await tab[f".login-cards .{part}"].first.text_content() for part in ("id", "password")]

        pupil = await browse("/", server=server)
        await tab.says("#user", "ms.kim")
        await pupil.says("#login", "Oak <Lane>")
        await expect(pupil["#forgotten"]).to_be_hidden()
        await pupil.log_in(*card)
        await pupil.says("#user", card[0])

        settings = await tab.page.context.new_page()
        await settings.goto("/settings")
        await expect(settings.get_by_label("Other devices may connect")).to_be_checked()
        await expect(settings.locator("#own-machine-only")).to_be_visible()
        async with settings.expect_download() as download:
            await settings.get_by_role("button", name="Download").click()
        await (await download.value).save_as(backup := tmp_path / "saved.db")
        for each in (tab, pupil):
            await each.page.context.close()

    with ServerProcess(tmp_path, str(tmp_path / "new.db")) as server:
        tab = await browse(f"/setup#{printed_token(server)}", server=server)
        tab.expected_error = REFUSED
        await tab.choose_file("#choose-file", "class.db", b"Ann Lee")
        await tab.says("#restore .problem", "not a backup")
        await tab.give_file("#choose-file", backup)
        await tab.says("#notice", "The backup is restored.")
        await tab.page.get_by_role("link", name="Go to the login page").click()
        await tab.log_in(*card)
        await tab.says("#user", card[0])
        await tab.page.context.close()


async def test_the_desktops_link_leads_home_where_a_forgotten_password_is_reset(browse, site):
    await appoint(site)
    link = f"/open#{token(site, Proof.LINK)}"
    tab = await browse(link)
    await tab["#forgotten"].click()
    await fill(tab, "#reset", password="fresh", again="fresh")
    await tab.press("Set password", "#reset")
    await tab.says("#user", "teacher")
    assert (await Program.log_in(site, "teacher", "fresh")).welcome["role"] == "organiser"
    await tab["#user"].click()
    await tab.press("Log out")
    await expect(tab["#login"]).to_be_visible()
    await expect(tab["#forgotten"]).to_be_hidden()  # a pupil may sit down next
    other = await browse(link)
    other.expected_error = REFUSED
    await other.says("#notice", "This link is used up")


async def test_settings_hold_at_once_and_a_flag_is_shown(start_site, browse):
    site = await start_site(flags={"talk": False, "other_devices": False})
    await appoint(site)
    tab = await browse("/settings", server=site)
    await tab.log_in("teacher", PASSWORD)
    await tab.says("#rules .flag", "--talk")
    await expect(tab["[name=talk]"]).to_be_disabled()
    await tab.says("#no-address", "Only this computer")
    await tab.says("#backups", "makes no backups")
    await expect(tab["#stop"]).to_be_hidden()

    await tab["[name=school]"].fill("half typed")
    await tab["[name=real_names]"].click()
    await tab.press("Cancel", "#confirm")
    await expect(tab["[name=real_names]"]).not_to_be_checked()
    await tab["[name=real_names]"].click()
    await tab.press("Show them")
    await tab.says("#toasts", "Saved.")
    assert site.app.settings.now.real_names
    await expect(tab["[name=school]"]).to_have_value("half typed")

    for mistake, words in (("chess.school.test/login", "Give an address such as"), ("localhost", "the device itself")):
        await tab["[name=address]"].fill(mistake)
        await tab.press("Save", "#address")
        await tab.says("#address .problem", words)
    await tab["[name=address]"].fill("chess.school.test")
    await tab.press("Save", "#address")
    await tab.page.get_by_role("link", name="Show it on the projector").click()
    await expect(tab.page).to_have_url(re.compile("/address$"))
    await tab.says("#way-in", f"http://chess.school.test:{site.http_port}")
    await tab.page.wait_for_function("() => document.querySelector('#way-in img').naturalWidth")
    await tab.sees("#way-in img", "#way-in strong")


async def test_a_second_folder_is_chosen_and_the_room_warns_when_it_has_gone(start_site, browse, tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.home", lambda: tmp_path)
    (synced := tmp_path / "OneDrive - 학교").mkdir()
    site = await start_site(backups=BackupFolder(tmp_path / "backups", "games"))
    await appoint(site)
    tab = await browse(f"/open#{token(site, Proof.LINK)}", server=site)
    await expect(tab["#forgotten"]).to_be_visible()
    await tab.log_in("teacher", PASSWORD)
    await tab["#to-room"].click()
    await tab.page.get_by_role("link", name="Settings").click()
    await tab.press("Choose a second folder…")
    await tab.press(str(synced))
    await tab.press("Copy backups there")
    await tab.says("#second", "The last copy")
    assert len([*synced.glob("*/*.db")]) == 1

    synced.rename(tmp_path / "gone")
    await tab.press("Back up now")
    await tab.says("#backup-warning", "plug that in")
    await tab.page.get_by_role("link", name="Room").last.click()
    await tab.page.get_by_role("link", name="See the backups").click()
    await tab.press("Stop copying")
    await expect(tab["#backup-warning"]).to_be_hidden()
