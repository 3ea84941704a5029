//! Disjoint sets of indices.

pub(crate) struct UnionFind {
    parents: Vec<usize>,
}

impl UnionFind {
    pub fn new(length: usize) -> Self {
        Self {
            parents: (0..length).collect(),
        }
    }

    /// The lowest index in the set of `member`.
    pub fn leader(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub fn join(&mut self, first: usize, second: usize) {
        let (first, second) = (self.leader(first), self.leader(second));
        self.parents[first.max(second)] = first.min(second);
    }

    pub fn into_leaders(mut self) -> Vec<usize> {
        (0..self.parents.len())
            .map(|member| self.leader(member))
            .collect()
    }
}
