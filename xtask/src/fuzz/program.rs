//! A random program, as a tree of the grammar's choices.

use super::grammar::{Choice, Facts, Grammar, Hole, Kind, is_in_name};
use fastrand::Rng;

/// Where the declarations go.
const DECLARATIONS: &str = "DECLARATIONS";

#[derive(Clone)]
pub struct Tree {
    pub rule: usize,
    choice: usize,
    /// One for each hole.
    pub children: Vec<Tree>,
}

impl Tree {
    /// Takes the first choice all the way down.
    pub fn simplest(grammar: &Grammar, rule: usize) -> Tree {
        let holes = &grammar.rules[rule].choices[0].holes;
        Tree { rule, choice: 0, children: holes.iter().map(|hole| Tree::simplest(grammar, hole.rule)).collect() }
    }

    pub fn text(&self, grammar: &Grammar) -> String {
        let mut text = String::new();
        self.write(grammar, &mut text);
        text
    }

    fn write(&self, grammar: &Grammar, out: &mut String) {
        for (index, text) in grammar.rules[self.rule].choices[self.choice].texts.iter().enumerate() {
            out.push_str(text);
            self.children.get(index).inspect(|child| child.write(grammar, out));
        }
    }
}

pub struct Program<'a> {
    pub grammar: &'a Grammar,
    /// The first rule's, and then each declaration's.
    pub trees: Vec<Tree>,
}

impl Program<'_> {
    pub fn generate(grammar: &Grammar, seed: u64, facts: Facts, max_depth: u32) -> Program<'_> {
        let mut random = Rng::with_seed(seed);
        // A program that has few features uses each often, so they meet.
        let mut weigh = |(index, choice): (usize, &Choice)| {
            if index == 0 || choice.weight > 1 || random.bool() { choice.weight } else { 0 }
        };
        let weights = grammar.rules.iter().map(|rule| rule.choices.iter().enumerate().map(&mut weigh).collect());
        let mut generator = Generator { grammar, weights: weights.collect(), random, max_depth };
        let roots = (0..grammar.rules.len()).filter(|&rule| rule == 0 || grammar.rules[rule].kind == Kind::Declaration);
        Program { grammar, trees: roots.map(|rule| generator.tree(rule, facts, 0)).collect() }
    }

    /// Has only the declarations whose names are used.
    pub fn text(&self) -> String {
        let mut texts = vec![String::new(); self.trees.len()];
        let mut unseen: Vec<_> =
            (1..texts.len()).map(|at| (self.grammar.rules[self.trees[at].rule].name, at)).collect();
        let mut wanted = vec![0];
        while let Some(index) = wanted.pop() {
            texts[index] = self.trees[index].text(self.grammar) + "\n";
            for word in texts[index].split(|letter| !is_in_name(letter)).filter(|word| !word.is_empty()) {
                wanted.extend(unseen.iter().position(|it| it.0 == word).map(|at| unseen.swap_remove(at).1));
            }
        }
        let text = texts[0].replace(DECLARATIONS, &texts[1..].concat()).replace("\\n", "\n");
        text.lines().map(str::trim).filter(|line| !line.is_empty()).flat_map(|line| [line, "\n"]).collect()
    }
}

struct Generator<'a> {
    grammar: &'a Grammar,
    /// By rule and choice.
    weights: Vec<Vec<u32>>,
    random: Rng,
    /// The deeper a nesting rule is, the more likely it is to take its first choice; here it is certain.
    max_depth: u32,
}

impl Generator<'_> {
    fn tree(&mut self, rule: usize, facts: Facts, depth: u32) -> Tree {
        let grammar = self.grammar;
        let nests = grammar.rules[rule].kind == Kind::Nesting;
        let choice = if nests && self.random.u32(..self.max_depth) < depth { 0 } else { self.choose(rule, facts) };
        let fill = |hole: &Hole| self.tree(hole.rule, facts & !hole.removes | hole.adds, depth + u32::from(nests));
        Tree { rule, choice, children: grammar.rules[rule].choices[choice].holes.iter().map(fill).collect() }
    }

    fn choose(&mut self, rule: usize, facts: Facts) -> usize {
        let weights =
            self.grammar.rules[rule].choices.iter().zip(&self.weights[rule]).map(|(choice, &weight)| {
                if facts & (choice.needs | choice.forbids) == choice.needs { weight } else { 0 }
            });
        let mut left = self.random.u32(..weights.clone().sum::<u32>());
        weights.take_while(|&weight| left.checked_sub(weight).map(|rest| left = rest).is_some()).count()
    }
}
