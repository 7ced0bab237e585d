package shardbook.tests;

import net.jqwik.api.GenerationMode;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/// Gives every property of every module the same seed, so that each build tries the same cases.
///
/// `mvn verify -Dseed=N` tries others, and `-Dtimes=N` N times as many. `-Dtries=N` tries no more
/// than N, and shrinks none, for mutation testing, which runs the properties once for every mutant.
public final class FixedSeed implements AroundPropertyHook {
  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) {
    context.attributes().setSeed(System.getProperty("seed", "1851"));
    int times = Integer.getInteger("times", 1);
    context.attributes().tries().ifPresent(tries -> context.attributes().setTries(times * tries));
    Integer most = Integer.getInteger("tries");
    if (most != null) {
      context.attributes().setTries(Math.min(most, context.attributes().tries().orElse(most)));
      context.attributes().setShrinking(ShrinkingMode.OFF);
      context.attributes().setGeneration(GenerationMode.RANDOMIZED);
    }
    return property.execute();
  }

  @Override
  public PropagationMode propagateTo() {
    return PropagationMode.ALL_DESCENDANTS;
  }
}
