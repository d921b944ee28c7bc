eq(Math.exp(1), Math.E);
eq(Math.log(Math.exp(1)), 1);
eq(Math.exp(0), 1);
