//! Reads memory statistics from `/proc` and `/sys`, as defined by proc(5) and the kernel's cgroup documentation.

use std::fs;
use std::path::Path;

const KIB: u64 = 1024;

/// Each limit's label in `/proc/self/limits`, with the label of its usage in `/proc/self/status`.
const ADDRESS_LIMITS: [[&str; 2]; 2] = [["Max address space", "VmSize:"], ["Max data size", "VmData:"]];

/// The file names of one cgroup version.
struct CgroupHierarchy {
    /// The controller name in `/proc/self/cgroup`.
    controller: &'static str,
    mount_point: &'static str,
    /// A cgroup is killed above `memory.max`, and heavily throttled above `memory.high`.
    limit_files: &'static [&'static str],
    usage_file: &'static str,
    /// The labels in `memory.stat` of memory that counts as used but is reclaimable.
    cache_labels: &'static [&'static str],
}

const HIERARCHIES: [CgroupHierarchy; 2] = [
    CgroupHierarchy {
        controller: "",
        mount_point: "sys/fs/cgroup",
        limit_files: &["memory.max", "memory.high"],
        usage_file: "memory.current",
        cache_labels: &["active_file ", "inactive_file ", "slab_reclaimable "],
    },
    CgroupHierarchy {
        controller: "memory",
        mount_point: "sys/fs/cgroup/memory",
        limit_files: &["memory.limit_in_bytes"],
        usage_file: "memory.usage_in_bytes",
        cache_labels: &["total_active_file ", "total_inactive_file "],
    },
];

pub(super) struct System<'a> {
    root: &'a Path,
}

/// Parses the number after `label` on the line that starts with it. Returns `None` for `max` or `unlimited`.
fn parse_labelled_number(label: &str, text: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

impl System<'_> {
    pub(super) fn from_host() -> Self {
        Self { root: Path::new("/") }
    }

    /// Returns an empty string if the file cannot be read.
    fn read_file(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_default()
    }

    pub(super) fn read_available_memory(&self) -> Option<u64> {
        parse_labelled_number("MemAvailable:", &self.read_file("proc/meminfo")).map(|kib| kib * KIB)
    }

    pub(super) fn read_address_limit(&self) -> Option<u64> {
        let limits = self.read_file("proc/self/limits");
        ADDRESS_LIMITS.iter().filter_map(|[limit_label, _]| parse_labelled_number(limit_label, &limits)).min()
    }

    pub(super) fn read_free_address_space(&self) -> Option<u64> {
        let limits = self.read_file("proc/self/limits");
        let read_free_bytes = |[limit_label, usage_label]: &[&str; 2]| {
            let limit_bytes = parse_labelled_number(limit_label, &limits)?;
            Some(limit_bytes.saturating_sub(
                KIB * parse_labelled_number(usage_label, &self.read_file("proc/self/status")).unwrap_or(0),
            ))
        };
        ADDRESS_LIMITS.iter().filter_map(read_free_bytes).min()
    }

    /// Returns the minimum free memory over this process's cgroup and its ancestors. A container may see its own cgroup
    /// at the mount point under another name, so cgroups that do not exist are skipped.
    pub(super) fn read_cgroup_free_memory(&self) -> Option<u64> {
        let mut free_byte_counts = Vec::new();
        for line in self.read_file("proc/self/cgroup").lines() {
            let [_, controllers, cgroup_path] = line.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
            let is_listed =
                |hierarchy: &&CgroupHierarchy| controllers.split(',').any(|name| name == hierarchy.controller);
            let Some(hierarchy) = HIERARCHIES.iter().find(is_listed) else { continue };
            let cgroups = Path::new(cgroup_path.trim_start_matches('/')).ancestors();
            free_byte_counts.extend(cgroups.filter_map(|group| {
                self.read_group_free_memory(&Path::new(hierarchy.mount_point).join(group), hierarchy)
            }));
        }
        free_byte_counts.into_iter().min()
    }

    fn read_group_free_memory(&self, group: &Path, hierarchy: &CgroupHierarchy) -> Option<u64> {
        let read_number = |file: &&str| parse_labelled_number("", &self.read_file(group.join(file)));
        let limit_bytes = hierarchy.limit_files.iter().filter_map(read_number).min()?;
        let statistics = self.read_file(group.join("memory.stat"));
        let cached_bytes: u64 =
            hierarchy.cache_labels.iter().filter_map(|label| parse_labelled_number(label, &statistics)).sum();
        let used_bytes = read_number(&hierarchy.usage_file).unwrap_or(0).saturating_sub(cached_bytes);
        Some(limit_bytes.saturating_sub(used_bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs `query` on a mock file system of `files`, each a path and its text. `~` stands for the cgroup mount point.
    fn query_mock_system<T>(files: &[(&str, &str)], query: fn(&System) -> T) -> T {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name.replace('~', "sys/fs/cgroup"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        query(&System { root: root.path() })
    }

    #[test]
    fn cgroup_free_memory_is_minimum_of_limit_minus_usage() {
        let query_free_bytes = |files: &[(&str, &str)]| {
            query_mock_system(&[&[("proc/self/cgroup", "0::/job/step")], files].concat(), |system| {
                system.read_cgroup_free_memory()
            })
        };
        let job_files = [("~/job/memory.max", "1000"), ("~/job/memory.current", "700")];
        let query_job = |extra_files: &[(&str, &str)]| query_free_bytes(&[&job_files, extra_files].concat());
        assert_eq!(query_free_bytes(&[("~/job/step/memory.max", "max")]), None);
        assert_eq!(query_job(&[]), Some(300));
        assert_eq!(query_job(&[("~/job/step/memory.max", "max"), ("~/job/step/memory.current", "50")]), Some(300));
        assert_eq!(query_job(&[("~/job/step/memory.max", "200"), ("~/job/step/memory.current", "50")]), Some(150));
        assert_eq!(query_job(&[("~/job/memory.high", "800")]), Some(100));
        assert_eq!(query_job(&[("~/job/memory.high", "600")]), Some(0));
        let statistics = "anon 100\nfile 600\nshmem 100\ninactive_file 300\nactive_file 200";
        assert_eq!(query_job(&[("~/job/memory.stat", statistics)]), Some(800));
    }

    #[test]
    fn cgroup_v1_container_is_found_at_mount_point() {
        let files = [
            ("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/docker/1f\n0::/"),
            ("~/memory/memory.limit_in_bytes", "1000"),
            ("~/memory/memory.usage_in_bytes", "900"),
            ("~/memory/memory.stat", "inactive_file 1\ntotal_inactive_file 300"),
        ];
        assert_eq!(query_mock_system(&files, |system| system.read_cgroup_free_memory()), Some(400));
    }

    #[test]
    fn soft_address_space_limit_is_applied() {
        let limits = "Max data size   unlimited   unlimited   bytes\nMax address space   10240   unlimited   bytes";
        let files = [("proc/self/limits", limits), ("proc/self/status", "VmSize:\t   4 kB\nVmData:\t   1 kB")];
        let actual =
            query_mock_system(&files, |system| (system.read_address_limit(), system.read_free_address_space()));
        assert_eq!(actual, (Some(10240), Some(6144)));
    }
}
