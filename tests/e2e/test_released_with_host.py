import pytest

import released_names


@pytest.mark.portable
@pytest.mark.parametrize(("release", "module"), released_names.modules(host_facing=True))
def test_released_names_that_need_astrbot_hold(astrbot_root, release, module):
    released_names.assert_they_hold(release, module)
