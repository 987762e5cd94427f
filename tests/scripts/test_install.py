"""How scripts/common.sh installs packages, with stand-ins for the system's commands."""

from workspace import Workspace


class Install(Workspace):
    def need(self, user, sudo, status):
        self.stand_in("id", f"echo {user}")
        self.stand_in("sudo", sudo)
        self.stand_in("dpkg-query", 'case "$*" in *present) echo installed ;; *) exit 1 ;; esac')
        self.stand_in("apt-get", 'echo "ran apt-get $*"')
        script = (
            "set -euo pipefail; source scripts/common.sh; need present absent shell=sh a=no-such"
        )
        return self.call("bash", "-c", script, status=status).stderr

    def test_root_installs_only_what_is_absent(self):
        self.assertRegex(self.need(0, "exit 1", 0), r"ran apt-get install( -\S+)* absent a\n")

    def test_a_user_goes_through_sudo(self):
        said = self.need(1000, '[ "$1" = -n ] || echo "sudo $*"', 0)
        self.assertRegex(said, r"sudo env \S+ apt-get install( -\S+)* absent a\n")

    def test_a_user_without_sudo_is_told_what_to_install(self):
        said = self.need(1000, "exit 1", 2)
        self.assertIn("sudo apt-get install absent a\n", said)
        self.assertNotIn("ran apt-get", said)
