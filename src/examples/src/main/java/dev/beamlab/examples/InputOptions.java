package dev.beamlab.examples;

import java.util.List;
import org.apache.beam.sdk.options.Description;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.Validation;

@Description("Options for the examples that read several sources.")
public interface InputOptions extends PipelineOptions {
  @Description("The sources, separated by commas.")
  @Validation.Required
  List<String> getInputs();

  void setInputs(List<String> value);
}
