"""A client that sends forms as a browser does: with their CSRF token, and at times twice."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

from django.db import connection
from django.test import Client


def new_browser(user=None):
    browser = Client(enforce_csrf_checks=True)
    if user:
        browser.force_login(user)
    return browser


def fields_of(page, **typed):
    hidden = re.findall(r'<input type="hidden" name="(\w+)" value="(.*?)"', page.text)
    return dict(hidden) | typed


def double_tap(browser, address, fields):
    """Both leave with the same cookies. Each outcome, as the browser that got only that one."""

    def tap(_):
        twin = new_browser()
        twin.cookies = deepcopy(browser.cookies)
        try:
            return twin, twin.post(address, fields)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(tap, range(2)))


def link_in(mail):
    return re.search(r"http://testserver(\S+)", mail.body)[1]
